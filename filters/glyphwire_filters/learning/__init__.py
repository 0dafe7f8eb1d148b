"""Machine Learning

Classifiers for any feature vectors. scikit-learn trains them; they are saved as plain arrays and predict with NumPy.
"""
